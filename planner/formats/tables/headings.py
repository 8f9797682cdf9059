"""How course systems and schools head the columns of a class list, best first."""

from planner.formats.tables.spreadsheets import heading_key

_SPELLINGS = {
    "name": """Full name, Student name, Name, Student, Display name, Names, Students, Pupil,
        Nom complet, Étudiant, Élève, Vollständiger Name, Teilnehmer, Studierende, Nombre completo,
        Estudiante, Alumno, Nome completo, Aluno, Studente, Volledige naam, Naam, Imię i nazwisko,
        Celé jméno, Jméno a příjmení, Fullständigt namn, Namn, Navn, Ad Soyad, Полное имя, ФИО,
        姓名, 全名, 学生, 學生, 氏名, 名前, フルネーム, 이름, 성명""",
    "first": """First name, First, Given name, Forename, Vorname, Prénom, Nombre, Nome,
        Primeiro nome, Nome próprio, Voornaam, Imię, Křestní jméno, Jméno, Meno, Keresztnév,
        Förnamn, Fornavn, Etunimi, Adı, Ad, Имя, Ім'я, 名, 名字""",
    "last": """Last name, Last, Surname, Family name, Nachname, Familienname, Nom de famille, Nom,
        Apellidos, Apellido, Sobrenome, Apelido, Último nome, Cognome, Achternaam, Nazwisko,
        Příjmení, Priezvisko, Vezetéknév, Efternamn, Efternavn, Etternavn, Sukunimi, Soyadı, Soyad,
        Фамилия, Прізвище, 姓, 姓氏, 성""",
    "id": """Student ID, Student number, ID number, ID, SIS User ID, Org Defined ID, Matrikelnummer,
        ID-Nummer, Studenten-ID, Teilnehmer-ID, Numéro d'identification, Numéro d'étudiant,
        Code étudiant, Número de ID, ID de estudiante, ID del alumno, Número de identificação,
        Matrícula, Codice identificativo, Matricola, Studentnummer, Numer ID, Numer albumu,
        Identifikační číslo, Azonosító, Tunnistenumero, Kimlik numarası, Индивидуальный номер,
        学号, 學號, IDナンバー, 学籍番号, 학번""",
    "username": """Username, User name, SIS Login ID, Login ID, Login, Anmeldename, Benutzername,
        Nom d'utilisateur, Nombre de usuario, Nome de usuário, Nome de utilizador, Nome utente,
        Gebruikersnaam, Nazwa użytkownika, Uživatelské jméno, Användarnamn, Brugernavn, Brukernavn,
        Käyttäjätunnus, Kullanıcı adı, Логин, 用户名, 帳號, ユーザ名, 아이디""",
    "other id": "SIS User ID, SIS-Benutzer-ID, ID utilisateur SIS, ID de usuario de SIS",
    "grade": """Grade, Bewertung, Note, Calificación, Nota, Valutazione, Cijfer, Ocena, Známka,
        Betyg, Karakter, Arviointi, Оценка, 成绩, 成績, 評点, 성적""",
    "maximum": """Maximum Grade, Bestwertung, Note maximale, Note maximum, Calificación máxima,
        Nota máxima, Voto massimo, Valutazione massima, Maximumcijfer, Ocena maksymalna,
        Maximální známka, Максимальная оценка, 最高成绩, 最高成績, 最大評点""",
}
HEADINGS = {
    column: [heading_key(heading) for heading in spellings.split(",")]
    for column, spellings in _SPELLINGS.items()
}
